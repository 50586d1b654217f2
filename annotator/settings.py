"""Django settings. Everything that differs between installations comes from the environment."""

import hashlib
import os
from pathlib import Path
from typing import Any

from annotator.operations import environment

FRONTEND = Path(__file__).resolve().parents[1] / "frontend"
HOME = environment.home()
SECRET_KEY = os.environ.get("OPINIONATE_SECRET") or environment.secret(HOME)
DEBUG = False

# With a public URL, `wsgi.py` makes every request look as if it came there, whatever the proxy passes on.
_public = environment.public_url()
PUBLIC_URL = _public.geturl()
ALLOWED_HOSTS = [
    "127.0.0.1",
    "localhost",
    "[::1]",
    *([_public.netloc.removesuffix(f":{_public.port}")] if PUBLIC_URL else []),
]
FORCE_SCRIPT_NAME = _public.path or None
SESSION_ENGINE = "annotator.web.sessions"
SESSION_COOKIE_NAME = "opinionate_session"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_public.path}/"
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # Forcing TLS on subdomains, and preloading, would bind other people's sites: the domain's owner decides those.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

_database: dict[str, Any] = environment.database(HOME) | {"CONN_MAX_AGE": None}
if _database["ENGINE"].endswith("sqlite3"):
    environment.check_sqlite()
    # Writers queue instead of failing, and a confirmed edit is on disk.
    _database["ENGINE"] = "annotator.operations.sqlite3"
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": (
            "PRAGMA fullfsync=ON;"  # on macOS, a plain fsync leaves the data in the drive's cache
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864"
        ),
    }
else:
    _database["ENGINE"] = "annotator.operations.postgresql"
    _database["CONN_HEALTH_CHECKS"] = True
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.redis_url()
CELERY_APP = "annotator.celery.app"
JOB_LEASE_SECONDS = environment.number("OPINIONATE_JOB_LEASE", 30)

# An area of the site is listed only if it has models, tasks or template tags.
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "corpus",
    "corpus.jobs",
    "agreement",
    "annotator.accounts",
    "annotator.adjudication",
    "annotator.assignment",
    "annotator.dashboard",
    "annotator.deletions",
    "annotator.operations",
    "annotator.projects",
    "annotator.releases",
    "annotator.reports",
    "annotator.schemes",
    "annotator.search",
    "annotator.statistics",
    "annotator.suggestions",
    "annotator.transfer",
    "annotator.workflow",
]
# What carries a review over a change of scheme. The store calls it, and may not import it.
SCHEME_CARRIER = "agreement.merging.scheme_changes.carried"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "annotator.operations.middleware.request_log",
    "annotator.operations.middleware.Compression",
    "annotator.editor.assets.joined_scripts",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.operations.middleware.content_security_policy",
    "annotator.operations.repeats.RepeatMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotator.operations.failures.FailureMiddleware",
    "annotator.web.refusals.RefusalMiddleware",
]
MESSAGE_STORAGE = "annotator.operations.repeats.Messages"
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FRONTEND / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotator.web.tags",
            ],
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["annotator.web.sessions.ModelBackend"]
OIDC_ISSUER, OIDC_RP_CLIENT_ID, OIDC_RP_CLIENT_SECRET = environment.openid()
OIDC_NAME = os.environ.get("OPINIONATE_OIDC_NAME") or "your institution"
OIDC_RP_SIGN_ALGO = "RS256"
OIDC_RP_SCOPES = "openid profile email"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10
OIDC_AUTHENTICATION_CALLBACK_URL = "operations:openid_callback"
if OIDC_ISSUER:
    AUTHENTICATION_BACKENDS.append("annotator.operations.openid.Backend")
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "projects:home"
LOGOUT_REDIRECT_URL = LOGIN_URL

USE_I18N = False
TIME_ZONE = "UTC"

# The address changes with the files, so browsers may keep them for good and modules can import each other by name.
_assets = sorted(path for path in (FRONTEND / "static").rglob("*") if path.is_file())
_assets.append(Path(__file__).with_name("editor") / "assets.py")  # which joins some of them
STATIC_URL = (
    f"{_public.path}/static/{hashlib.sha256(b''.join(path.read_bytes() for path in _assets)).hexdigest()[:10]}/"
)
STATICFILES_DIRS = [FRONTEND / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20  # a request's body, apart from uploaded files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 6000  # the form of an attribute with 1,000 values
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": [
        "annotator.operations.parsers.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["annotator.web.rest.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "annotator.web.rest.Pagination",
    "DEFAULT_SCHEMA_CLASS": "annotator.web.rest.Undescribed",
    "EXCEPTION_HANDLER": "annotator.web.rest.api_exception_handler",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "DEFAULT_GENERATOR_CLASS": "annotator.web.openapi.Generator",
    "TITLE": "Opinionate",
    "VERSION": "1",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
}

LOG_LEVEL = environment.log_level()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "annotator.operations.logs.Formatter",
            "format": "%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        "annotator": {"level": LOG_LEVEL},
        "corpus": {"level": LOG_LEVEL},
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},  # `request_log` has the rest
    },
}
