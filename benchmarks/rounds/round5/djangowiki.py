import shutil

PIP = ["wiki==0.13.0"]
SETTINGS = """
SECRET_KEY = "practice-only"
DEBUG = True
SITE_ID = 1
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
MEDIA_ROOT = "media"
MEDIA_URL = "/media/"
LOGIN_REDIRECT_URL = "/"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "wiki.db"}}
INSTALLED_APPS = [
    "django.contrib.admin",
    *(f"django.contrib.{name}" for name in "auth contenttypes sessions messages staticfiles sites humanize".split()),
    *"django_nyt mptt sekizai sorl.thumbnail wiki wiki.plugins.attachments wiki.plugins.help".split(),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
PROCESSORS = [
    "django.contrib.auth.context_processors.auth",
    "django.template.context_processors.request",
    "django.contrib.messages.context_processors.messages",
    "sekizai.context_processors.sekizai",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": PROCESSORS},
    }
]
"""
URLS = """
from django.urls import include, path

urlpatterns = [path("notifications/", include("django_nyt.urls")), path("", include("wiki.urls"))]
"""
SEED = """
from django.contrib.auth.models import User
from wiki.models import URLPath

User.objects.create_superuser("kim", "kim@example.org", "practice-only-1")
root = URLPath.create_root(title="Handbook", content="Read about [Travel](/travel/) first.")
URLPath.create_urlpath(root, "travel", title="Travel", content="Take the train.")
"""
FARES = "Leeds 42\nYork 38\n"


def django(place, *arguments):
    return [place.tools / "bin/python", "-m", "django", *arguments, "--settings=settings"]


def prepare(place):
    place.write("settings.py", SETTINGS)
    place.write("urls.py", URLS)
    place.write("fares.txt", FARES)
    # Migrating is slow, so it is done once.
    ready = place.tools / "wiki.db"
    if not ready.exists():
        place.call(*django(place, "migrate"))
        place.call(*django(place, "shell", "-c", SEED))
        shutil.copy(place.work / "wiki.db", ready)
    shutil.copy(ready, place.work)


def server(place):
    return django(place, "runserver", "--noreload", f"127.0.0.1:{place.port}")


def article(place):
    query = (
        "select slug, level, content, user_message from wiki_articlerevision join wiki_urlpath using (article_id)"
        " where title = 'Holidays'"
    )
    return place.sql("wiki.db", query) == [("leave", 1, "Ask two weeks ahead.", "First draft")]


def attach(place):
    query = (
        "select slug, description, file from wiki_attachments_attachmentrevision"
        " join wiki_articleplugin on wiki_articleplugin.id = attachment_id join wiki_urlpath using (article_id)"
    )
    found = [
        (slug, description, place.read(f"media/{file}")) for slug, description, file in place.sql("wiki.db", query)
    ]
    return found == [("travel", "Fares for this year", FARES)]
