from call_graph import check

STORE = """package store

type Store struct {
	Cache *Cache
	Hook  func()
}

type Cache struct{}

type Saver interface {
	Save() error
}

var Default = &Store{}

func New() *Store { return &Store{} }

func Open(path string) (*Store, error) { return New(), nil } // => store/store.go:New

func (c *Cache) Save() error { return nil }

func (c *Cache) Hook() {}
"""
SAVE = """package store

func (s *Store) Save() error {
	return s.Cache.Save() // => Cache.Save
}

func reset() {
	Default.Save() // => Store.Save
	New() // => store/store.go:New
}

func other(New int) {}
"""
MAIL = """package mail

type Draft struct{}

func New() Draft { return Draft{} }

func (d Draft) Save() error { return nil }

func Map[T any](item T) T { return item }
"""


def project(main):
    return {
        "go.mod": "module example.com/shop/v2\n",
        "store/store.go": STORE,
        "store/save.go": SAVE,
        "mail/mail.go": MAIL,
        "main.go": main,
    }


def test_imports_and_aliases(tmp_path):
    main = """package main

import (
	"errors"
	post "example.com/shop/v2/mail"
	"example.com/shop/v2/store"
)

func main() {
	store.New() // => store/store.go:New
	post.New() // => mail/mail.go:New
	post.Map[int](1) // => Map
	errors.New("no") // => !New
	draft := errors.Unwrap(nil)
	draft.Save() // => !Save
	store.Default.Save() // => Store.Save
}
"""
    check(tmp_path, project(main))


def test_dot_import(tmp_path):
    main = """package main

import . "example.com/shop/v2/mail"

func main() {
	New() // => mail/mail.go:New
}
"""
    check(tmp_path, project(main))


def test_written_and_returned_types(tmp_path):
    main = """package main

import (
	"example.com/shop/v2/mail"
	"example.com/shop/v2/store"
)

func run(a, b *store.Store, drafts []mail.Draft, saver store.Saver, thing any) {
	b.Save() // => Store.Save
	a.Hook() // => !Hook
	saver.Save() // => Saver.Save
	opened, err := store.Open("x")
	opened.Save() // => Store.Save
	err.Save() // => ?Save
	for _, draft := range drafts {
		draft.Save() // => Draft.Save
	}
	var cache store.Cache
	cache.Save() // => Cache.Save
	made := new(mail.Draft)
	made.Save() // => Draft.Save
	thing.(*store.Cache).Save() // => Cache.Save
	mail.New().Save() // => Draft.Save
	store := store.New() // => store/store.go:New
	store.Save() // => Store.Save
}

func verify(t *testing.T) {
	t.Hook() // => !Hook
}

func each[S store.Saver](item S) {
	item.Save() // => Saver.Save
}
"""
    check(tmp_path, project(main))


def test_embedding(tmp_path):
    main = """package main

import "example.com/shop/v2/store"

type Logged struct {
	*store.Store
}

type Audited struct {
	Logged
}

type Both interface {
	store.Saver
}

func (a Audited) Save() error {
	return a.Logged.Save() // => Store.Save
}

func run(logged Logged, audited Audited, both Both) {
	logged.Save() // => Store.Save
	audited.Save() // => Audited.Save
	audited.Cache.Save() // => Cache.Save
	both.Save() // => Saver.Save
}
"""
    check(tmp_path, project(main))
