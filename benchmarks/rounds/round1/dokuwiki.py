APT = ["dokuwiki", "php-cli", "php-xml"]
SETTINGS = """<?php
$conf['title'] = 'Handbook';
$conf['savedir'] = '{work}/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
"""
FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp"


def prepare(place):
    place.call("cp", "-rL", "/usr/share/dokuwiki", "site")
    place.call("cp", "-rL", "/etc/dokuwiki", "conf")
    for name in FOLDERS.split():
        (place.work / "data" / name).mkdir(parents=True)
    place.write("site/inc/preload.php", f"<?php define('DOKU_CONF', '{place.work}/conf/');")
    place.write("conf/local.php", SETTINGS.format(work=place.work))
    place.write("conf/acl.auth.php", "* @ALL 8\n")
    password = place.call("php", "-r", "echo password_hash('practice-only-1', PASSWORD_BCRYPT);")
    place.write("conf/users.auth.php", f"kim:{password}:Kim:kim@example.org:admin,user\n")
    place.write("data/pages/start.txt", "====== Welcome ======\nSee the [[holidays]].\n")


def server(place):
    return ["php", "-S", f"127.0.0.1:{place.port}", "-t", "site"]


def page(place):
    text, history = place.read("data/pages/holidays.txt"), place.read("data/meta/holidays.changes")
    return text.strip() == "The office is closed in August." and "\tFirst draft\t" in history


def user(place):
    lines = place.read("conf/users.auth.php").splitlines()
    return any(line.startswith("noor:") and ":Noor Haddad:noor@example.org:" in line for line in lines)
