PIP = ["flask-admin==2.2.1", "flask-sqlalchemy==3.1.1"]
APP = """from datetime import date
from pathlib import Path

from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="practice-only", SQLALCHEMY_DATABASE_URI=f"sqlite:///{Path.cwd()}/staff.db")
db = SQLAlchemy(app)


class Team(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(40), nullable=False)

    def __str__(self):
        return self.name


class Employee(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(40), nullable=False)
    city = db.Column(db.String(40))
    started = db.Column(db.Date)
    remote = db.Column(db.Boolean)
    team_id = db.Column(db.ForeignKey("team.id"))
    team = db.relationship(Team)


class Employees(ModelView):
    column_list = form_columns = ["name", "city", "team", "started", "remote"]
    column_searchable_list = ["name"]
    column_filters = ["city"]


admin = Admin(app, name="Staff")
admin.add_views(Employees(Employee, db), ModelView(Team, db))
with app.app_context():
    db.create_all()
    teams = [Team(name=name) for name in ["Sales", "Support", "Finance"]]
    people = {"Okafor": "Leeds", "Lindqvist": "Porto", "Moreau": "Leeds", "Tanaka": "Ghent"}
    db.session.add_all(teams)
    for name, city in people.items():
        db.session.add(Employee(name=name, city=city, team=teams[0], started=date(2021, 5, 3), remote=False))
    db.session.commit()
"""


def prepare(place):
    place.write("app.py", APP)


def server(place):
    return [place.tools / "bin/flask", "run", "--host=127.0.0.1", f"--port={place.port}"]


def create(place):
    query = "select e.name, city, t.name, substr(started, 9), remote from employee e join team t on t.id = team_id"
    return place.sql("staff.db", f"{query} where e.id > 4") == [("Priya Nair", "Cork", "Support", "18", 1)]


def delete(place):
    return place.sql("staff.db", "select name from employee order by id") == [("Lindqvist",), ("Tanaka",)]
