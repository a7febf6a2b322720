PIP = ["sqladmin==0.32.0", "uvicorn==0.58.0", "sqlalchemy[asyncio]==2.1.10"]
APP = """
from sqladmin import Admin, ModelView
from sqlalchemy import Boolean, Column, Date, ForeignKey, Integer, String, create_engine
from sqlalchemy.orm import declarative_base, relationship
from starlette.applications import Starlette

Base = declarative_base()


class Author(Base):
    __tablename__ = "author"
    id = Column(Integer, primary_key=True)
    name = Column(String, nullable=False)

    def __str__(self):
        return self.name


class Book(Base):
    __tablename__ = "book"
    id = Column(Integer, primary_key=True)
    title = Column(String, nullable=False)
    author_id = Column(ForeignKey("author.id"))
    author = relationship(Author)
    bought = Column(Date)
    copies = Column(Integer)
    lendable = Column(Boolean, nullable=False, default=False)


class Authors(ModelView, model=Author):
    column_list = [Author.id, Author.name]


class Books(ModelView, model=Book):
    column_list = [Book.id, Book.title, Book.author, Book.copies]
    column_searchable_list = [Book.title]


app = Starlette()
admin = Admin(app, create_engine("sqlite:///library.db"), title="Library")
admin.add_view(Authors)
admin.add_view(Books)
"""
AUTHORS = ["Jane Austen", "Jules Verne", "Mary Shelley"]
BOOKS = [("Emma", 1), ("Persuasion", 1), ("The Mysterious Island", 2), ("Frankenstein", 3), ("The Floating Island", 2)]


def prepare(place):
    place.write("library.py", APP)
    place.sql("library.db", "create table author (id integer primary key, name)")
    place.sql("library.db", "create table book (id integer primary key, title, author_id, bought, copies, lendable)")
    for name in AUTHORS:
        place.sql("library.db", f"insert into author values (null, '{name}')")
    for title, author in BOOKS:
        place.sql("library.db", f"insert into book values (null, '{title}', {author}, '2024-05-06', 1, 1)")


def server(place):
    return [place.tools / "bin/uvicorn", "library:app", "--host", "127.0.0.1", "--port", str(place.port)]


def create(place):
    query = "select author_id, bought, copies, lendable from book where title = 'The Last Man'"
    return place.sql("library.db", query) == [(3, "2025-03-14", 4, 1)]


def delete(place):
    return place.sql("library.db", "select id from book") == [(1,), (2,), (4,)]
