"""Extraction and embeddings, from Azure OpenAI or a compatible endpoint. When that fails, so does the tool."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property

import numpy as np
import openai
from cachetools import LRUCache
from numpy.typing import NDArray
from pydantic import ValidationError

from app.companions.capacity.requirements import Requirements
from app.companions.capacity.settings import CapacitySettings
from app.companions.failures import without_secrets
from app.core.failures import Busy, Invalid, TimedOut, Upstream
from app.core.spelling import shorten

Vector = NDArray[np.float32]

_SECONDS = 25
_BATCH = 256
_CACHED_BYTES = 100_000_000
_INSTRUCTIONS = (
    "Extract staffing requirements from the user's text. Answer with one JSON object: "
    '{"role": string or null, "competences": [string], "start_date": "YYYY-MM-DD" or null, "end_date": '
    '"YYYY-MM-DD" or null}. '
    "Keep the text's language, name each competence once and briefly, and add nothing that the text does not say."
)


class Model:
    def __init__(self, settings: CapacitySettings) -> None:
        self._settings = settings
        self._vectors: LRUCache[str, Vector] = LRUCache(_CACHED_BYTES, getsizeof=lambda vector: vector.nbytes)

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
        settings = self._settings
        if settings.azure_endpoint and settings.azure_key:
            key = settings.azure_key.get_secret_value()
            return openai.AsyncAzureOpenAI(
                azure_endpoint=settings.azure_endpoint,
                api_key=key,
                api_version=settings.azure_version,
                timeout=_SECONDS,
                max_retries=1,
            )
        if settings.openai_key and not settings.azure_endpoint:
            return openai.AsyncOpenAI(
                base_url=settings.openai_url,
                api_key=settings.openai_key.get_secret_value(),
                timeout=_SECONDS,
                max_retries=1,
            )
        raise Invalid("no-model")

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.close()

    async def extract(self, text: str, current: Requirements | None = None) -> Requirements:
        """The requirements in a text; with `current`, those after the change that the text asks for."""
        update = (
            f" The text changes these requirements; answer with all that then hold: {current.model_dump_json()}"
            if current
            else ""
        )
        with self._explained():
            answer = await self._client.chat.completions.create(
                model=self._settings.chat_model,
                response_format={"type": "json_object"},
                messages=[
                    {"role": "system", "content": f"{_INSTRUCTIONS} Today is {date.today()}.{update}"},
                    {"role": "user", "content": text},
                ],
            )
        try:
            found = Requirements.model_validate_json(answer.choices[0].message.content or "")
        except (ValidationError, AttributeError, IndexError, TypeError):
            found = None
        if not found or "competences" not in found.model_fields_set:
            raise Upstream("model-answer-invalid")
        return found

    async def embed(self, texts: Iterable[str]) -> dict[str, Vector]:
        """A unit vector for each text."""
        texts = set(texts)
        vectors = {text: self._vectors[text] for text in texts if text in self._vectors}
        missing = sorted(texts - vectors.keys())
        for batch in (missing[at : at + _BATCH] for at in range(0, len(missing), _BATCH)):
            with self._explained():
                answer = await self._client.embeddings.create(model=self._settings.embedding_model, input=batch)
            found = [
                np.array(item.embedding, dtype=np.float32) for item in sorted(answer.data, key=lambda item: item.index)
            ]
            if len(found) != len(batch) or not all(vector.any() for vector in found):
                raise Upstream("embeddings-missing")
            for text, vector in zip(batch, found, strict=True):
                vectors[text] = self._vectors[text] = vector / np.linalg.norm(vector)
        return vectors

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except openai.APITimeoutError:
            raise TimedOut("model-timed-out", seconds=_SECONDS) from None
        # The text of this one quotes a part of the key.
        except openai.AuthenticationError:
            raise Upstream("model-refused-key") from None
        except (openai.OpenAIError, ValueError, AttributeError) as error:
            cause = shorten(without_secrets(str(error), self._settings.azure_key, self._settings.openai_key), 400)
            raise (Busy if isinstance(error, openai.RateLimitError) else Upstream)(
                "model-failed", report=cause
            ) from None
