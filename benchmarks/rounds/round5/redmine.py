import secrets
import shutil

APT = ["redmine", "redmine-sqlite", "puma"]
DATABASE = "redmine/site.db"
SEED = """
Redmine::DefaultData::Loader.load("en")
Setting.login_required = "1"
Setting.notified_events = []
ActionMailer::Base.perform_deliveries = false
password = "practice-only-1"
kim = User.find_by_login("admin")
kim.login = "kim"
kim.update!(firstname: "Kim", lastname: "Berg", password: password, must_change_passwd: false)
project = Project.create!(name: "Website", identifier: "website")
[%w[Amara Okafor], %w[Nils Lindqvist]].each do |first, last|
  user = User.new(firstname: first, lastname: last, mail: "#{first}@example.org", password: password)
  user.login = first.downcase
  user.save!
  Member.create!(project: project, user: user, roles: [Role.find_by_name("Developer")])
end
["Logo is blurred", "Search finds nothing", "Footer has last year's date"].each do |subject|
  Issue.create!(project: project, tracker: Tracker.first, author: kim, subject: subject)
end
"""


def prepare(place):
    # Migrating is slow, so it is done once, in a copy that shares nothing with Debian's own instance.
    site = place.tools / "site"
    if not (site / "ready").exists():
        shutil.rmtree(site, ignore_errors=True)
        shared = shutil.ignore_patterns("instances", "Gemfile.lock", "database.yml")
        shutil.copytree("/usr/share/redmine", site, ignore=shared)
        for folder in ["config", "files", "log", "tmp", "public/plugin_assets"]:
            (site / "instances/default" / folder).mkdir(parents=True)
        config = site / "instances/default/config"
        (config / "database.yml").write_text("production:\n  adapter: sqlite3\n  database: site.db\n  timeout: 9000\n")
        (config / "secret_key.txt").write_text(secrets.token_hex(32))
        shutil.copy(config / "database.yml", site / "config")
        (site / "Gemfile.local").write_text('gem "puma"\n')
        (site / "seed.rb").write_text(SEED)
        ruby = ["env", "-C", site, "RAILS_ENV=production", "/usr/bin/ruby"]
        place.call(*ruby, "/usr/bin/bundle", "install", "--local")
        place.call(*ruby, "bin/rake", "db:migrate")
        place.call(*ruby, "bin/rails", "runner", "seed.rb")
        (site / "ready").touch()
    shutil.copytree(site, place.work / "redmine")


def server(place):
    rails = ["/usr/bin/ruby", "bin/rails", "server", "-b", "127.0.0.1", "-p", str(place.port)]
    return ["env", "-C", "redmine", "RAILS_ENV=production", *rails]


def issue(place):
    query = (
        "select trackers.name, issues.description, enumerations.name, lastname, due_date from issues"
        " join trackers on trackers.id = tracker_id join enumerations on enumerations.id = priority_id"
        " join users on users.id = assigned_to_id where subject = 'Add a contact form'"
    )
    return place.sql(DATABASE, query) == [("Feature", "Ask for a name and an address.", "High", "Okafor", "2040-03-15")]


def resolve(place):
    query = (
        "select subject, name, done_ratio, notes from issues join issue_statuses on issue_statuses.id = status_id"
        " join journals on journalized_id = issues.id"
    )
    return place.sql(DATABASE, query) == [("Search finds nothing", "Resolved", 100, "The index was rebuilt.")]
