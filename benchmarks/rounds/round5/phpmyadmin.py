import shutil
from pathlib import Path

APT = ["phpmyadmin", "mariadb-server", "php-cli"]
CONFIG = """<?php
$cfg['Servers'][1] = ['auth_type' => 'config', 'user' => 'root', 'password' => '', 'AllowNoPassword' => true];
$cfg['Servers'][1] += ['host' => 'localhost', 'socket' => __DIR__ . '/db.sock'];
$cfg['TempDir'] = $cfg['SessionSavePath'] = __DIR__ . '/tmp';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
"""
ORDERS = """
create table orders (id int primary key auto_increment, buyer varchar(40), state enum('open', 'sent'), total int);
insert into orders values (1, 'Okafor', 'sent', 30), (2, 'Lindqvist', 'open', 45), (3, 'Moreau', 'open', 12);
"""


def prepare(place):
    shutil.copytree("/usr/share/phpmyadmin", place.work / "www", ignore=shutil.ignore_patterns("doc", "locale"))
    paths = "www/libraries/vendor_config.php"
    place.write(paths, place.read(paths).replace("'/etc/phpmyadmin/", "ROOT_PATH . '../"))
    place.write("config.inc.php", CONFIG)
    (place.work / "tmp").mkdir()


def server(place):
    return ["sh", Path(__file__).with_name("mariadb.sh"), "php", "-S", f"127.0.0.1:{place.port}", "-t", "www"]


def ask(place, query):
    output = place.call("mariadb", "--no-defaults", "--socket=db.sock", "--user=root", "-BN", "site", "-e", query)
    return [line.split("\t") for line in output.splitlines()]


def fill(place):
    ask(place, ORDERS)


def row(place):
    rows = [["Okafor", "sent", "30"], ["Lindqvist", "sent", "50"]]
    return ask(place, "select buyer, state, total from orders order by id") == rows


def export(place):
    lines = place.read("orders.csv").replace('"', "").splitlines()
    return lines == ["id;buyer;state;total", "1;Okafor;sent;30", "2;Lindqvist;open;45", "3;Moreau;open;12"]
