"""How many labels in other scripts are read exactly, on drawn screens in several fonts, sizes and themes.

    python benchmarks/scripts.py [--seed N]

It needs Tesseract's data for rus, ukr, ell, kor and ara.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[1]))

from gui_harness.grounding.element.labels import likeness
from gui_harness.perception.engines.rapid import RapidEngine
from gui_harness.perception.ocr.reader import CachingReader
from tests.support.pictures import Picture

EUROPEAN = "DejaVu Sans", "Liberation Sans", "Roboto", "Open Sans", "Liberation Serif"
# Each script's fonts and labels.
SCRIPTS = {
    "Russian": (
        EUROPEAN,
        "Файл,Правка,Вид,Справка,Сохранить как,Отмена,Да,Нет,Удалить строку,Настройки,Поиск,Печать,Новый заказ,"
        "Имя пользователя,Пароль,Войти,Экспорт в PDF,Счёт 2041,Сумма,Применить,Адрес доставки,Далее,Назад,Готово",
    ),
    "Ukrainian": (
        EUROPEAN,
        "Відкрити,Зберегти як,Довідка,Вихід,Налаштування,Ні,Змінити,Рахунок,Скасувати,Оновити дані",
    ),
    "Greek": (
        EUROPEAN,
        "Αρχείο,Επεξεργασία,Προβολή,Βοήθεια,Αποθήκευση ως,Ακύρωση,Ναι,Όχι,Διαγραφή,Ρυθμίσεις,Αναζήτηση,Εκτύπωση,"
        "Νέα παραγγελία,Όνομα χρήστη,Σύνδεση,Επόμενο,Κλείσιμο,Ποσό",
    ),
    "Korean": (
        ("Noto Sans CJK KR",),
        "파일,편집,보기,도움말,다른 이름으로 저장,취소,확인,아니요,삭제,설정,검색,인쇄,새 주문,사용자 이름,"
        "비밀번호,로그인,다음,닫기",
    ),
    "Arabic": (
        ("DejaVu Sans",),
        "ملف,تحرير,عرض,مساعدة,حفظ باسم,إلغاء,نعم,موافق,حذف,الإعدادات,بحث,طباعة,طلب جديد,"
        "اسم المستخدم,كلمة المرور,التالي,إغلاق",
    ),
}
LATIN = ["Save", "Print", "OK", "Total 120.50", "Export"]
THEMES = ("white", "black"), ("#ececec", "#222"), ("#202124", "#ddd"), ("#0a64d6", "white")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    rng = random.Random(parser.parse_args().seed)
    with tempfile.TemporaryDirectory() as cache:
        engine = RapidEngine(SimpleNamespace(cache_dir=Path(cache)))
    for script, (families, labels) in SCRIPTS.items():
        reader, missed, count = CachingReader([("rapidocr", lambda: engine)], notify=sys.exit), [], 0
        for size in (13, 15, 20):
            own = rng.sample(labels.split(","), 10)
            picture = Picture(900, 260, *rng.choice(THEMES), rng.choice(families), size)
            places = ((20 + index % 3 * 290, 10 + index // 3 * 48) for index in range(15))
            boxes = {label: picture.text(*next(places), label) for label in own + LATIN}
            read = reader.read(picture.frame, wanted=[*own, "a"])
            for label, box in boxes.items():
                there = [each.name for each in read if each.box.overlaps(box)]
                count += label in own
                if all(likeness(label, name, read_from_pixels=True) is None for name in there):
                    missed.append((label, there))
        lost = sum(label in LATIN for label, _ in missed)
        print(f"{script}: {count - len(missed) + lost} of {count}; {lost} Latin labels lost. {missed}", flush=True)


if __name__ == "__main__":
    main()
