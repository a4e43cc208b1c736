SAMPLES = {
    "a.sql": """
        CREATE TABLE IF NOT EXISTS shop.carts (id int);  « struct carts
        -- costs $$
        create view "totals" as select 1;  « struct totals
        CREATE INDEX by_id ON carts (id);  « variable by_id
        CREATE FUNCTION pay(OUT sum int) RETURNS SETOF record AS $x$  « function pay
        BEGIN RAISE NOTICE 'paid'; END;
        $x$ LANGUAGE plpgsql;
        CREATE PROCEDURE tidy(days int) LANGUAGE plpgsql AS $$ BEGIN END $$;  « function tidy
    """,
}
