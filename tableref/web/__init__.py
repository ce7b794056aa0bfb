"""The pages and the HTTP API. Each part of the product is a `Section`, which can be served alone or beside others."""
