SAMPLES = {
    "a.sql": """
        CREATE TABLE IF NOT EXISTS shop.carts (id int);  « struct carts
        -- costs $$
        create view "totals" as select 1;  « struct totals
        CREATE INDEX by_id ON carts (id);  « variable by_id
        CREATE INDEX ON carts (id);
        CREATE FUNCTION pay(OUT sum int) RETURNS SETOF record AS $x$  « function pay
        BEGIN RAISE NOTICE 'paid'; END;
        $x$ LANGUAGE plpgsql;
        ALTER FUNCTION pay OWNER TO shop;
        GRANT CREATE PROCEDURE, CREATE TABLE TO shop;
        CREATE PROCEDURE tidy(days int) LANGUAGE plpgsql AS $$ BEGIN END $$;  « function tidy
    """,
    "a.tf": """
        variable "zone_count" {  « variable var.zone_count
          validation { condition = true }
        }
        locals {
          tags = { name = "a" }  « constant local.tags
        }
        resource "aws_s3_bucket" "audit-logs" {  « struct aws_s3_bucket.audit-logs
          dynamic "rule" {}
        }
        data "aws_ami" "ubuntu" {}  « struct data.aws_ami.ubuntu
        module vpc { source = "./vpc" }  « module module.vpc
        output "arn" { value = 1 }  « variable output.arn
    """,
    "a.hcl": """
        variable "image" {}  « variable var.image
        job "web" {}  « struct job.web
        inputs = { a = 1 }
    """,
    "a.proto": """
        edition = "2024";
        import option "a//b.proto";
        option features.(pb.go).api_level = API_OPAQUE;
        export message Parcel {  « struct Parcel
          .post.Size size = 1 [(rule) = { in: ["]", "//"] }];  « field Parcel.size
          map<string, int32> option = 2;  « field Parcel.option
          optional int32 optional_grams = 3;  « field Parcel.optional_grams
          reserved "old";
          oneof to {  « field Parcel.to
            string city = 4 [default = "a"];  « field Parcel.city
          }
          repeated group Stop = 5 {  « struct Parcel.Stop
            enum Kind { HUB = 0; }  « enum Parcel.Stop.Kind  « enum_member Parcel.Stop.Kind.HUB
          }
        }
        service Post {  « interface Post
          rpc Send(stream Parcel) returns (Parcel) { option (http) = { get: "/a/*" }; }  « method Post.Send
        }
    """,
    "a.graphql": """
        "What is sent."
        type Parcel implements Node {  « class Parcel
          grams: Int!  « field Parcel.grams
          stops(first: Int): [Stop]  « method Parcel.stops
        }
        extend type Query { parcel: Parcel }  « class Query  « field Query.parcel
        interface Node { id: ID }  « interface Node  « field Node.id
        input Order { city: String }  « struct Order  « field Order.city
        enum Size { BIG }  « enum Size  « enum_member Size.BIG
        union Mail = Parcel | Letter  « type Mail
        scalar Date  « type Date
        directive @auth(role: String) on OBJECT  « macro auth
        query Track($id: ID) { parcel { ...Weight } }  « function Track
        fragment Weight on Parcel { grams }  « function Weight
    """,
}
