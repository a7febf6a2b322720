APT = ["mediawiki", "php-cli", "php-sqlite3"]
ROOT = "/usr/share/mediawiki"


def php(place):
    return ["env", f"MW_CONFIG_FILE={place.work}/LocalSettings.php", "php"]


def prepare(place):
    options = ["--dbtype=sqlite", f"--dbpath={place.work}", "--dbname=wiki", f"--confpath={place.work}"]
    options += [f"--server={place.url}", "--scriptpath=", "--skins=Vector", "--pass=practice-only-1"]
    place.call(*php(place), f"{ROOT}/maintenance/install.php", *options, "Club wiki", "Kim")
    offline = "$wgPingback = false;\n$wgEnableEmail = false;\n$wgUseInstantCommons = false;\n"
    place.write("LocalSettings.php", place.read("LocalSettings.php") + offline)
    edit = [*php(place), f"{ROOT}/maintenance/edit.php", "--user=Kim"]
    place.call(*edit, "Main Page", input="Welcome. See the [[Opening hours]] and the [[House rules]].")
    place.call(*edit, "House rules", input="Wipe your boots.")


def server(place):
    return [*php(place), "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{place.port}", "-t", ROOT]


def page(place):
    query = (
        "select cast(old_text as text), cast(comment_text as text) from page join revision on rev_id = page_latest"
        " join revision_comment_temp on revcomment_rev = rev_id join comment on comment_id = revcomment_comment_id"
        " join slots on slot_revision_id = rev_id join content on content_id = slot_content_id"
        " join text on 'tt:' || old_id = cast(content_address as text) where cast(page_title as text) = 'Opening_hours'"
    )
    return place.sql("wiki.sqlite", query) == [("We are open from 9 to 5.", "Add the hours")]


def move(place):
    query = "select cast(page_title as text) from page order by 1"
    titles = [title for (title,) in place.sql("wiki.sqlite", query)]
    reasons = place.sql("wiki.sqlite", "select cast(comment_text as text) from comment")
    return titles == ["Club_rules", "Main_Page"] and ("A clearer name",) in reasons
