"""Statistics and charts for one game or many: a page, a spreadsheet or JSON."""
