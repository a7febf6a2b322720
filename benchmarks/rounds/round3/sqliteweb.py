PIP = ["sqlite-web==0.8.2"]


def prepare(place):
    place.sql("library.db", "create table books (id integer primary key, title text, author text, copies integer)")
    place.sql("library.db", "insert into books values (1, 'Emma', 'Austen', 2), (2, 'Dracula', 'Stoker', 1)")
    place.write("new.csv", "title,author,copies\nMiddlemarch,Eliot,3\nIvanhoe,Scott,1\n")


def server(place):
    return [place.tools / "bin/sqlite_web", "--no-browser", "--host=127.0.0.1", f"--port={place.port}", "library.db"]


def stock(place):
    wanted = [("Emma", 2), ("Dracula", 4), ("Middlemarch", 3), ("Ivanhoe", 1)]
    return place.sql("library.db", "select title, copies from books order by id") == wanted


def column(place):
    columns = place.sql("library.db", "select name, type from pragma_table_info('books')")
    query = "select c.name, i.[unique] from pragma_index_list('books') i, pragma_index_info(i.name) c"
    return ("year", "INTEGER") in columns and place.sql("library.db", query) == [("title", 1)]
