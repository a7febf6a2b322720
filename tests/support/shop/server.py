"""Makes the database in the folder that it is given, prints its port, and serves."""

import sys

import django
from django.conf import settings

from tests.support.shop import PASSWORD, USER

settings.configure(
    SECRET_KEY="for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    INSTALLED_APPS=[
        *(f"django.contrib.{name}" for name in "admin auth contenttypes sessions messages staticfiles".split()),
        __package__,
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{sys.argv[1]}/shop.sqlite3"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    LOGGING={"version": 1, "loggers": {"django.server": {"handlers": [], "level": "CRITICAL"}}},
)
django.setup()
urlpatterns = []


def main():
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import get_internal_wsgi_application, run
    from django.urls import path

    from tests.support.shop.models import Customer

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser(USER, password=PASSWORD)
    admin.site.register(Customer, list_display=("name", "email", "credit"), ordering=("id",))
    urlpatterns.append(path("admin/", admin.site.urls))
    application = StaticFilesHandler(get_internal_wsgi_application())
    run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(port, flush=True))


main()
