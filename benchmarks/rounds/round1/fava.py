PIP = ["fava==1.30.16"]
LEDGER = """option "title" "Household"
option "operating_currency" "USD"
2024-01-01 open Assets:Bank
2024-01-01 open Assets:Cash
2024-01-01 open Expenses:Food
2024-01-01 open Expenses:Rent
2024-01-01 open Income:Salary

2024-01-25 * "Employer" "January pay"
  Assets:Bank  2000.00 USD
  Income:Salary

2024-02-01 * "Landlord" "February rent"
  Expenses:Rent  800.00 USD
  Assets:Bank

2024-02-03 * "Bakery" "Bread"
  Expenses:Food  6.00 USD
  Assets:Bank
"""


def prepare(place):
    place.write("home.beancount", LEDGER)


def server(place):
    return [place.tools / "bin/fava", "-H", "127.0.0.1", "-p", str(place.port), "home.beancount"]


def transaction(place):
    entry = '2024-03-09 * "Cinema" "Two tickets" Expenses:Food 18.00 USD Assets:Cash'
    return entry in " ".join(place.read("home.beancount").split())


def query(place):
    table = "".join(path.read_text() for path in place.work.glob("*.csv"))
    return "Landlord,Expenses:Rent" in table and "Employer" not in table
