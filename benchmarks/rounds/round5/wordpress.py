import shutil
from pathlib import Path

APT = ["wordpress", "wordpress-theme-twentytwentythree", "mariadb-server", "php-cli", "php-mysql"]
CONFIG = """<?php
define('DB_NAME', 'site');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . dirname(__DIR__) . '/db.sock');
define('WP_HOME', '{url}');
define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
"""
OFFLINE = """<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site is offline.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
header("Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
"""
INSTALL = """<?php
define('WP_INSTALLING', true);
require 'www/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Garden club', 'kim', 'kim@example.org', false, '', 'practice-only-1');
wp_create_category('Events');
wp_insert_post(['post_title' => 'Seed swap', 'post_content' => 'Bring a jar.', 'post_author' => 1]);
"""


def prepare(place):
    shutil.copytree("/usr/share/wordpress", place.work / "www", ignore=shutil.ignore_patterns(".htaccess", "languages"))
    place.write("www/wp-config.php", CONFIG.format(url=place.url))
    place.write("www/wp-content/mu-plugins/offline.php", OFFLINE)
    place.write("install.php", INSTALL)


def server(place):
    return ["sh", Path(__file__).with_name("mariadb.sh"), "php", "-S", f"127.0.0.1:{place.port}", "-t", "www"]


def fill(place):
    place.call("php", "install.php")


def ask(place, query):
    output = place.call("mariadb", "--no-defaults", "--socket=db.sock", "--user=root", "-BN", "site", "-e", query)
    return [line.split("\t") for line in output.splitlines()]


def publish(place):
    found = ask(place, "select post_content from wp_posts where post_title = 'Open day' and post_status = 'publish'")
    return len(found) == 1 and "<p>The gates open at ten.</p>" in found[0][0]


def quickedit(place):
    query = (
        "select post_status, comment_status, name from wp_posts join wp_term_relationships on object_id = ID"
        " join wp_term_taxonomy using (term_taxonomy_id) join wp_terms using (term_id)"
        " where post_title = 'Seed swap' order by name"
    )
    return ask(place, query) == [["pending", "closed", "Events"], ["pending", "closed", "seeds"]]
