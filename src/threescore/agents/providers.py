"""Model providers, for agents that name a model `provider/name` and read the provider's usual variables."""

from collections.abc import Mapping
from dataclasses import dataclass

from threescore.agents.driving import pick_env


@dataclass(frozen=True)
class Provider:
    url: str
    keys: tuple[str, ...]
    url_variables: tuple[str, ...] = ()

    def credentials(self, env: Mapping[str, str]) -> dict[str, str]:
        return pick_env(env, *self.keys)

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        return pick_env(env, *self.keys, *self.url_variables)

    def address(self, env: Mapping[str, str]) -> str:
        return next(iter(pick_env(env, *self.url_variables).values()), self.url)


_GOOGLE = Provider(
    "https://generativelanguage.googleapis.com",
    ("GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    ("GEMINI_API_BASE",),
)
PROVIDERS = {
    "anthropic": Provider(
        "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE")
    ),
    "openai": Provider(
        "https://api.openai.com/v1", ("OPENAI_API_KEY",), ("OPENAI_BASE_URL", "OPENAI_API_BASE")
    ),
    "google": _GOOGLE,
    "gemini": _GOOGLE,
    "openrouter": Provider("https://openrouter.ai", ("OPENROUTER_API_KEY",)),
    "deepseek": Provider("https://api.deepseek.com", ("DEEPSEEK_API_KEY",)),
    "mistral": Provider("https://api.mistral.ai", ("MISTRAL_API_KEY",)),
    "groq": Provider("https://api.groq.com", ("GROQ_API_KEY",)),
    "xai": Provider("https://api.x.ai", ("XAI_API_KEY",)),
}


def provider_of(model: str | None) -> Provider | None:
    return PROVIDERS.get((model or "").partition("/")[0])
