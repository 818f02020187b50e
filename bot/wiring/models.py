"""The model clients that the settings ask for."""

from pydantic import SecretStr

from agent import speech
from agent.llm import local_embeddings
from agent.llm.client import Client
from agent.llm.embeddings import Embeddings
from agent.llm.endpoint import Endpoint
from agent.llm.fallback import WithFallback
from bot.settings import PREFIX, Settings
from core.http import Http
from core.model import Embedder, Model


def build_model(settings: Settings, http: Http) -> Model | None:
    main, fallback = build_main(settings, http), build_fallback(settings, http)
    return WithFallback(main, fallback) if main and fallback else main


def build_main(settings: Settings, http: Http) -> Client | None:
    endpoint = _endpoint(settings, http, "LLM", settings.llm_model, settings.llm_url, settings.llm_key)
    return Client(endpoint, settings.llm_api, settings.llm_effort) if endpoint else None


def build_fallback(settings: Settings, http: Http) -> Client | None:
    url, key = settings.fallback_url, settings.fallback_key
    endpoint = _endpoint(settings, http, "FALLBACK", settings.fallback_model, url, key)
    return Client(endpoint, settings.llm_api if endpoint.url == settings.llm_url else "auto") if endpoint else None


def build_embedder(settings: Settings, http: Http) -> Embedder | None:
    if settings.embedding_model is None and local_embeddings.is_installed():
        return local_embeddings.LocalEmbeddings(settings.data_dir / "models")
    url, key = settings.embedding_url, settings.embedding_key
    endpoint = _endpoint(settings, http, "EMBEDDING", settings.embedding_model, url, key)
    return Embeddings(endpoint) if endpoint else None


def _endpoint(
    settings: Settings, http: Http, group: str, model: str | None, url: str | None, key: SecretStr | None
) -> Endpoint | None:
    url = url or settings.llm_url
    if not (model and url):
        return None
    if url == settings.llm_url:  # The main key goes to no other address.
        key = key or settings.llm_key
    secret = key.get_secret_value() if key else None
    return Endpoint(http, url, model, secret, settings.llm_timeout_seconds, PREFIX + group)


def build_transcriber(settings: Settings, http: Http) -> speech.Transcriber | None:
    if settings.stt_url:
        key = settings.stt_key or (settings.llm_key if settings.stt_url == settings.llm_url else None)
        secret = key.get_secret_value() if key else None
        return speech.Remote(http, settings.stt_url, settings.transcription_model, secret, settings.llm_timeout_seconds)
    return speech.Local(settings.whisper_model) if settings.whisper_model else None
