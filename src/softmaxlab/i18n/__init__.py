"""The Chinese edition: gettext catalogues of the messages and of the pages."""

from softmaxlab.i18n.messages import language, marktr, tr, trn, use_language
from softmaxlab.i18n.paragraphs import localise

__all__ = ["language", "localise", "marktr", "tr", "trn", "use_language"]
