import pytest

from call_graph import check, graph_of

MAIN = "src/main/java/com/shop"
STORE = """package com.shop.store;

public class Store {
    protected final Cache cache = new Cache();

    public Store() {
        this(1); // => Store.Store as this
    }

    public Store(int size) {}

    public static Store open() {
        return new Store(); // => Store
    }

    public void save() {
        Store.open(); // => Store.open
        cache.save(); // => Store.Cache.save
    }

    public static class Cache {
        public void save() {}
    }

    static class Warm extends Cache {
        void fill() {
            save(); // => Store.Cache.save
        }
    }
}
"""
DRAFT = """package com.shop.mail;

public class Draft {
    public static Draft open() { return null; }

    public void save() {}

    public void send(String to) {}

    public void send(String to, int times) {}

    public void send(int times, String to) {}
}
"""


def project(path, text):
    return {f"{MAIN}/store/Store.java": STORE, f"{MAIN}/mail/Draft.java": DRAFT, path: text}


def test_imports(tmp_path):
    text = """package com.shop;

import static com.shop.mail.Draft.open;

import com.shop.store.*;
import java.nio.channels.FileChannel;

class App {
    void run() {
        open(); // => Draft.open
        Store.open(); // => Store.open
        com.shop.mail.Draft.open(); // => Draft.open
        FileChannel.open(null); // => !open
        Runnable later = Store::open; // => Store.open
    }
}
"""
    check(tmp_path, project(f"{MAIN}/App.java", text))


def test_a_package_spans_code_and_tests(tmp_path):
    text = """package com.shop.mail;

class DraftTest {
    void saves() {
        Draft.open().save(); // => Draft.save
    }
}
"""
    check(tmp_path, project("src/test/java/com/shop/mail/DraftTest.java", text))


def test_written_and_returned_types(tmp_path):
    text = """package com.shop;

import com.shop.mail.Draft;
import com.shop.store.Store;
import java.util.List;

class App {
    private Draft item;

    <T extends Store> void run(List<Draft> drafts, Object thing, T bounded) {
        item.save(); // => Draft.save
        Store item = null;
        item.save(); // => Store.save
        this.item.save(); // => Draft.save
        var made = new Store.Cache();
        made.save(); // => Store.Cache.save
        for (var draft : drafts) {
            draft.save(); // => Draft.save
        }
        drafts.forEach(each -> each.save()); // => Draft.save
        ((Store) thing).save(); // => Store.save
        bounded.save(); // => Store.save
        int count = count(); // => App.count
        count(); // => App.count
    }

    int count() { return 0; }
}
"""
    check(tmp_path, project(f"{MAIN}/App.java", text))


def test_inheritance(tmp_path):
    text = """package com.shop.store;

class Backed extends Store {
    Backed() {
        super(2); // => Store.Store as super
    }

    @Override
    public void save() {
        super.save(); // => Store.save
        cache.save(); // => Store.Cache.save
    }

    void open(int times) {
        open(); // => Store.open
    }

    class Job {
        void run() {
            save(); // => Backed.save
        }
    }
}
"""
    check(tmp_path, project(f"{MAIN}/store/Backed.java", text))


def test_overloads_go_by_count(tmp_path):
    text = """package com.shop.mail;

class Outbox {
    void run(Draft draft) {
        draft.send("a"); // => Draft.send
        draft.send(to(), times()); // => ?send
    }
}
"""
    check(tmp_path, project(f"{MAIN}/mail/Outbox.java", text))


OVERLOADS = (
    "int[] all",
    "char[] all",
    "long number",
    "CharSequence text",
    "boolean on, Supplier<String> text",
    "boolean on, String text, Object... values",
)


@pytest.mark.parametrize(
    ("arguments", "reached"),
    [
        ("numbers", [0]),
        ("(char[]) null", [1]),
        ("1", [2]),
        ('"a"', [3]),
        ("true, later", [4]),
        ('true, "a"', [5]),
        ('true, "a", 1, 2', [5]),
        ("true, unknown()", [4, 5]),
        ("unknown()", [0, 1, 2, 3]),
    ],
)
def test_overloads_go_by_the_types_that_arguments_show(tmp_path, arguments, reached):
    methods = "".join(f"void put({parameters}) {{}}\n" for parameters in OVERLOADS)
    caller = f"void run(final int[] numbers, Supplier<String> later) {{ put({arguments}); }}"
    graph = graph_of(tmp_path, {"Box.java": f"class Box {{\n{methods}{caller}\n}}\n"})
    site = graph.calls_in(graph.files.at("Box.java"), 8, 8)[0]
    assert [each.name_line - 2 for each in site.targets] == reached
    assert site.is_confident == (len(reached) == 1)
