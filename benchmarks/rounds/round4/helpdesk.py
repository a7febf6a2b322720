import shutil

PIP = ["django-helpdesk==2.6.1", "django==5.2.20"]
SETTINGS = """
SECRET_KEY = "practice-only"
DEBUG = True
SITE_ID = 1
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
TIME_ZONE = "UTC"
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
HELPDESK_TEAMS_MODE_ENABLED = False
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "desk.db"}}
PARTS = ["admin", "auth", "contenttypes", "sessions", "sites", "messages", "staticfiles", "humanize"]
INSTALLED_APPS = [*(f"django.contrib.{part}" for part in PARTS), "rest_framework", "helpdesk"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
CONTEXT = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
ENGINE = "django.template.backends.django.DjangoTemplates"
TEMPLATES = [{"BACKEND": ENGINE, "APP_DIRS": True, "OPTIONS": {"context_processors": CONTEXT}}]
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("", include("helpdesk.urls"))]
"""
DATA = """
from django.contrib.auth.models import User
from helpdesk.models import Queue, Ticket

User.objects.create_superuser("kim", "kim@example.org", "practice-only-1")
User.objects.create_user("ravi", "ravi@example.org", is_staff=True)
Queue.objects.create(title="Billing", slug="billing")
office = Queue.objects.create(title="Office", slug="office")
for title in ["Printer jams", "Door badge lost", "Projector flickers"]:
    Ticket.objects.create(title=title, queue=office, description="Please help.", submitter_email="ada@example.org")
"""


def django(place):
    return [place.tools / "bin/python", "-m", "django"]


def prepare(place):
    place.write("settings.py", SETTINGS)
    place.write("urls.py", URLS)
    # Migrating is slow, so it is done once.
    empty = place.tools / "empty.db"
    if not empty.exists():
        place.call(*django(place), "migrate", "--settings=settings")
        shutil.copy(place.work / "desk.db", empty)
    shutil.copy(empty, place.work / "desk.db")
    place.call(*django(place), "shell", "--settings=settings", "-c", DATA)


def server(place):
    return [*django(place), "runserver", "--settings=settings", "--noreload", f"127.0.0.1:{place.port}"]


def ticket(place):
    query = (
        "select queue_id, description, priority, date(due_date), assigned_to_id from helpdesk_ticket"
        " where title = 'Charged twice'"
    )
    return place.sql("desk.db", query) == [(1, "Invoice 204 was paid twice.", 2, "2031-02-03", 2)]


def resolve(place):
    query = (
        "select ticket.id, status, resolution, public from helpdesk_ticket as ticket"
        " join helpdesk_followup on ticket_id = ticket.id where status != 1"
    )
    return place.sql("desk.db", query) == [(2, 3, "A new badge is at the front desk.", 0)]
