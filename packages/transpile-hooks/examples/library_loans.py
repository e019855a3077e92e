"""A lending library: books, members, loans, fines and a monthly report."""


class LoanError(Exception):
    pass


class UnknownBook(LoanError):
    def __init__(self, isbn):
        super().__init__(f"no book has the ISBN {isbn}")
        self.isbn = isbn


class Book:
    loan_days = 21

    def __init__(self, isbn, title, author, copies=1):
        self.isbn = isbn
        self.title = title
        self.author = author
        self.copies = copies
        self.waiting = []

    def fine(self, days_late):
        return 0.25 * days_late

    def __repr__(self):
        return f"{type(self).__name__}({self.title!r})"


class Reference(Book):
    loan_days = 2

    def fine(self, days_late):
        return 4 * super().fine(days_late)


class Member:
    def __init__(self, name, limit=3):
        self.name = name
        self.limit = limit
        self.loans = []
        self.owed = 0.0

    @property
    def may_borrow(self):
        return len(self.loans) < self.limit and self.owed < 5

    def pay(self, amount):
        change = max(amount - self.owed, 0)
        self.owed = max(self.owed - amount, 0)
        return change


class Loan:
    def __init__(self, book, member, day):
        self.book = book
        self.member = member
        self.due = day + book.loan_days

    def days_late(self, day):
        return max(day - self.due, 0)


class Library:
    def __init__(self):
        self.books = {}
        self.members = {}
        self.history = []
        self.day = 1

    def add(self, book):
        self.books[book.isbn] = book

    def join(self, name):
        if name not in self.members:
            self.members[name] = Member(name)
        return self.members[name]

    def find(self, isbn):
        try:
            return self.books[isbn]
        except KeyError:
            raise UnknownBook(isbn) from None

    def search(self, words):
        wanted = words.lower().split()
        for book in self.books.values():
            text = f"{book.title} {book.author}".lower()
            if all(word in text for word in wanted):
                yield book

    def lend(self, isbn, name):
        book, member = self.find(isbn), self.join(name)
        if not member.may_borrow:
            raise LoanError(f"{name} may not borrow more")
        if book.copies == 0:
            book.waiting.append(name)
            return f"{name} is number {len(book.waiting)} in line for {book.title}"
        book.copies -= 1
        loan = Loan(book, member, self.day)
        member.loans.append(loan)
        self.history.append((self.day, isbn, name))
        return f"{name} has {book.title} until day {loan.due}"

    def take_back(self, isbn, name):
        member = self.join(name)
        for place, loan in enumerate(member.loans):
            if loan.book.isbn == isbn:
                del member.loans[place]
                break
        else:
            raise LoanError(f"{name} does not have {isbn}")
        book = loan.book
        book.copies += 1
        member.owed += book.fine(loan.days_late(self.day))
        notes = [f"{name} returned {book.title}"]
        if book.waiting:
            notes.append(self.lend(isbn, book.waiting.pop(0)))
        return "; ".join(notes)

    def overdue(self):
        loans = [loan for member in self.members.values() for loan in member.loans]
        late = [loan for loan in loans if loan.days_late(self.day)]
        return sorted(late, key=lambda loan: (loan.due, loan.member.name))

    def popularity(self):
        counts = {}
        for _, isbn, _ in self.history:
            author = self.books[isbn].author
            counts[author] = counts.get(author, 0) + 1
        return sorted(counts.items(), key=lambda pair: -pair[1])


def carry_out(library, line):
    command, *words = line.split()
    if command == "lend":
        return library.lend(*words)
    if command == "return":
        return library.take_back(*words)
    if command == "wait":
        library.day += int(words[0])
        return f"it is day {library.day}"
    if command == "pay":
        change = library.join(words[0]).pay(float(words[1]))
        return f"{words[0]} gets {change:.2f} back"
    if command == "search":
        return list(library.search(" ".join(words)))
    raise LoanError(f"unknown command {command!r}")


def report(library):
    print("=" * 40)
    for loan in library.overdue():
        days = loan.days_late(library.day)
        print(f"{loan.member.name:<8}{loan.book.title:<24}{days:>4} days")
    for author, count in library.popularity():
        print(f"{author:<20} {'#' * count}")
    owed = sum(member.owed for member in library.members.values())
    print(f"owed: {owed:.2f}, on average {owed / len(library.members):.2f}")


SCRIPT = """
    lend 101 Ada
    lend 101 Bo
    lend 300 Bo
    lend 102 Ada
    lend 999 Cy
    search the sea
    wait 25
    return 101 Ada
    return 300 Bo
    lend 102 Bo
    pay Bo 25
    lend 200 Cy
    return 200 Ada
    renew 102 Ada
    wait 30
"""


def main():
    library = Library()
    library.add(Book("101", "The Open Sea", "M. Harbour"))
    library.add(Book("102", "Under the Sea Wall", "M. Harbour", copies=2))
    library.add(Book("200", "Winter Orchards", "T. Russet"))
    library.add(Reference("300", "Atlas of Rivers", "Survey Office"))
    for number, line in enumerate(SCRIPT.strip().splitlines(), 1):
        try:
            print(f"{number:2}.", carry_out(library, line))
        except LoanError as error:
            print(f"{number:2}. refused: {error}")
    report(library)


if __name__ == "__main__":
    main()
