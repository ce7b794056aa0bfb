"""Pictures as replies."""

from fastapi import Response

from common.arrays import Image
from tableref.evidence.stills import encode_jpeg


def jpeg(picture: Image | bytes, headers: dict[str, str] | None = None) -> Response:
    data = picture if isinstance(picture, bytes) else encode_jpeg(picture)
    return Response(data, media_type="image/jpeg", headers=headers)
