--- Generated from `src/frontend/rpc/table.rs` by `make types`. Do not edit.
return "0.2.0+d67dba12e277"
