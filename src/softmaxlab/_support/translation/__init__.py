"""The Chinese edition: gettext catalogues, applied to finished English text."""

from softmaxlab._support.translation.catalogue import language, localise, use_language

__all__ = ["language", "localise", "use_language"]
