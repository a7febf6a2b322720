APT = ["sqlitebrowser"]


def prepare(place):
    place.sql("shop.db", "create table customers (id integer primary key, name text, city text)")
    place.sql("shop.db", "create table products (id integer primary key, title text, stock integer)")
    place.sql("shop.db", "insert into customers values (1, 'Okafor', 'Leeds'), (2, 'Lindqvist', 'Malmo')")
    place.sql("shop.db", "insert into products values (1, 'Kettle', 14), (2, 'Toaster', 37), (3, 'Blender', 52)")


def cell(place):
    return place.sql("shop.db", "select stock from products") == [(14,), (40,), (52,)]


def export(place):
    return place.read("stock.csv").split() == ["1;Kettle;14", "2;Toaster;37", "3;Blender;52"]
