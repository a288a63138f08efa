"""The far end of capacity matching: a server that speaks OpenAI's chat and embeddings APIs."""

import json
import zlib

import numpy as np
from starlette.requests import Request
from starlette.responses import JSONResponse


def by_spelling(texts):
    """Vectors of letter triples: the same text scores 1, an unrelated one about 0."""
    vectors = np.zeros((len(texts), 512))
    for row, text in enumerate(texts):
        for at in range(len(text)):
            vectors[row, zlib.crc32(f" {text.lower()} "[at : at + 3].encode()) % 512] += 1
    return vectors


class FakeOpenAi:
    def __init__(self, embed=by_spelling):
        self.embed = embed
        self.extracted = {
            "role": "Data Engineer",
            "competences": ["Python", "SQL", "Airflow"],
            "start_date": "2027-03-01",
            "end_date": "2027-09-30",
        }
        self.status, self.requests = 200, []

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.json()
        self.requests.append((request, body))
        if self.status != 200:
            answer = {"error": {"message": f"No luck with {request.headers.get('authorization')}"}}
        elif scope["path"].endswith("/embeddings"):
            answer = {
                "data": [
                    {"index": at, "embedding": vector.tolist()} for at, vector in enumerate(self.embed(body["input"]))
                ]
            }
        else:
            answer = {
                "choices": [{"index": 0, "message": {"role": "assistant", "content": json.dumps(self.extracted)}}]
            }
        await JSONResponse(answer, self.status, {"x-should-retry": "false"})(scope, receive, send)
