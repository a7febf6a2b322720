APT = ["adminer", "php-cli", "php-sqlite3"]
INDEX = """<?php
function adminer_object() {
    class Shop extends Adminer {
        function login($login, $password) { return true; }
        function credentials() { return ['', '', '']; }
        function databases($flush = true) { return [__DIR__ . '/shop.db']; }
    }
    return new Shop;
}
$_COOKIE['adminer_version'] = '4.8.1';  // so that it does not look for a newer one
if (!$_GET) {
    $_POST['auth'] = ['driver' => 'sqlite', 'server' => '', 'username' => '', 'password' => ''];
    $_POST['auth']['db'] = __DIR__ . '/shop.db';
}
include '/usr/share/adminer/adminer.php';
"""


def prepare(place):
    place.write("index.php", INDEX)
    place.sql("shop.db", "create table orders (id integer primary key, buyer text, state text, total integer)")
    orders = "(1, 'Okafor', 'sent', 30), (2, 'Lindqvist', 'open', 45), (3, 'Moreau', 'open', 12)"
    place.sql("shop.db", f"insert into orders values {orders}")


def server(place):
    return ["php", "-S", f"127.0.0.1:{place.port}"]


def rows(place):
    return place.sql("shop.db", "select * from orders") == [(1, "Okafor", "sent", 30), (2, "Lindqvist", "sent", 50)]


def table(place):
    columns = place.sql("shop.db", "select name, lower(type), [notnull] from pragma_table_info('notes')")
    return columns == [("body", "text", 1), ("stars", "integer", 0)]
