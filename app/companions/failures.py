"""Failures of the services behind the companions, told without the credentials that were sent to them."""

from pydantic import SecretStr

from app.core.failures import Failure


class ApiError(Failure):
    kind = "api_error"


def without_secrets(text: str, *secrets: SecretStr | None) -> str:
    """A service may echo what it was sent."""
    for secret in filter(None, secrets):
        text = text.replace(secret.get_secret_value(), "[hidden]")
    return text
