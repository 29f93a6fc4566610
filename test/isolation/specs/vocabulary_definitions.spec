# Definitions queue on one lock, which is taken only when something changes.

setup { SELECT sku_store.define_attr('tint', ARRAY['black']); }
teardown { SET client_min_messages = warning; DROP TYPE IF EXISTS sku_store.enum_tint, sku_store.enum_fit; }

session a
setup { BEGIN; }
step a_attr { SELECT sku_store.define_attr('fit', ARRAY['slim']); }
step a_navy { SELECT sku_store.define_value('tint', 'navy', aliases => ARRAY['dark']); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step b_attr { SELECT sku_store.define_attr('fit', ARRAY['slim', 'wide']); }
step b_nothing { SELECT sku_store.define_attr('tint', ARRAY['black']); }
step b_navy { SELECT sku_store.define_value('tint', 'navy', 'Navy'); }
step b_same_alias { SELECT sku_store.define_value('tint', 'coal', aliases => ARRAY['dark']); }
step b_alias_as_code { SELECT sku_store.define_value('tint', 'dark'); }
step b_end { COMMIT; }
step b_show { SELECT attr, code, label, sort_order FROM sku_store.attr_options WHERE attr IN ('tint', 'fit'); }

permutation a_attr b_attr a_commit b_show
permutation a_navy b_nothing b_navy a_commit b_show

# A spelling gets one meaning, even when the loser's snapshot cannot see it.
permutation a_navy b_same_alias a_commit b_show
permutation a_navy b_same_alias a_rollback b_show
permutation b_snapshot a_navy b_same_alias a_commit b_end b_show
permutation b_snapshot a_navy a_commit b_alias_as_code b_end b_show
