import os
import shutil

PIP = ["wagtail==8.1.1"]


def prepare(place):
    # Migrating is slow, so it is done once.
    site = place.tools / "site"
    if not (site / "ready").exists():
        shutil.rmtree(site, ignore_errors=True)
        site.mkdir()
        place.call(place.tools / "bin/wagtail", "start", "shop", site)
        local = "WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n"
        (site / "shop/settings/local.py").write_text(local)
        manage = [place.tools / "bin/python", site / "manage.py"]
        place.call(*manage, "migrate")
        password = {"DJANGO_SUPERUSER_PASSWORD": "practice-only-1"}
        user = ["--noinput", "--username=kim", "--email=kim@example.org"]
        place.call(*manage, "createsuperuser", *user, env=os.environ | password)
        (site / "ready").touch()
    shutil.copytree(site, place.work, dirs_exist_ok=True)


def server(place):
    return [place.tools / "bin/python", "manage.py", "runserver", "--noreload", f"127.0.0.1:{place.port}"]


def publish(place):
    query = "select live, show_in_menus, search_description from wagtailcore_page where title = 'About us'"
    return place.sql("db.sqlite3", query) == [(1, 1, "Who we are")]


def group(place):
    query = (
        "select codename from auth_permission join auth_group_permissions on permission_id = auth_permission.id"
        " join auth_group on group_id = auth_group.id where auth_group.name = 'Support' order by codename"
    )
    return place.sql("db.sqlite3", query) == [("add_redirect",), ("change_user",)]
