/*
 * score.c
 *		How well a product matches what was typed.
 *
 * The score is the sum of each word's best hit, and of what further hits and neighbours
 * add.  A hit in the first field weighs 1, and half as much in each later one.  How it
 * stands in its value makes it worth up to, but never quite, twice that.
 *
 * The score depends on the one product alone.  So it tells nothing of hidden ones, and
 * a cursor stays in its place while others change.
 */
#include "postgres.h"

#include <math.h>

#include "port/pg_bitutils.h"
#include "port/pg_bswap.h"
#include "utils/builtins.h"

#include "document/offer.h"
#include "keys/key_filter.h"

/* What a hit gains, if it is... */
#define NOT_AFTER_PREPOSITION 0.4 /* "Kettle", and not "Descaler for kettles" */
#define IN_SHORT_VALUE 0.6		  /* divided by one more than the value's words */
#define AT_END_OF_PHRASE 0.15	  /* "Travel kettle 1 l", and not "Kettle lid" */
#define AS_TYPED 0.1

/* What is left of a hit that is only part of a token, or of a word such as "8gb". */
#define PART_OF_TOKEN 0.3
#define PART_OF_WORD 0.7

/* A word gains this share of its weight if it follows the one typed before it. */
#define IN_TYPED_ORDER 1.0

/* Its further hits add less than this share of its best. */
#define REPEATED 0.25

/* Enough to tell a preposition from a longer word. */
#define LOOK_AHEAD_BYTES 8

typedef struct WordScore
{
	double best;
	double sum;
	double in_order;
} WordScore;

typedef struct Scoring
{
	const TextQuery *query;
	WordScore words[MAX_TYPED_WORDS];

	/* Of the value that is being read: */
	double length;			   /* in words */
	int preposition;		   /* where its first one is, or else its end */
	int ends[MAX_TYPED_WORDS]; /* where each word's latest hit ended */
} Scoring;

PG_FUNCTION_INFO_V1(sku_score_key);

static bool
is_preposition(Bytes token)
{
	return bytes_compare(token, bytes_of("for")) == 0 ||
		   bytes_compare(token, bytes_of("with")) == 0;
}

static bool
ends_phrase(Bytes rest)
{
	Bytes token;

	return !words_next_token(&rest, &token) || is_digit(token.data[0]) ||
		   is_preposition(token);
}

/* A character of unspaced text is about half a word. */
static double
length_of(Bytes token)
{
	return words_start_unspaced(token) ? token.len / 6.0 : 1;
}

static void
begin_value(Scoring *scoring, Bytes words)
{
	Bytes token;

	memset(scoring->ends, 0, scoring->query->nwords * sizeof(int));
	scoring->length = 0;
	scoring->preposition = words.len;
	for (Bytes rest = words; words_next_token(&rest, &token);)
	{
		scoring->length += length_of(token);
		if (is_preposition(token))
			scoring->preposition = Min(scoring->preposition, token.data - words.data);
	}
}

static double
worth_of(const Scoring *scoring, const TextHit *hit)
{
	Bytes words = hit->value->words;
	Bytes after = {words.data + hit->end, Min(words.len - hit->end, LOOK_AHEAD_BYTES)};
	bool is_last_word = hit->covers >> (scoring->query->nwords - 1) != 0;
	double worth = 1;

	worth += hit->start <= scoring->preposition ? NOT_AFTER_PREPOSITION : 0;
	worth += IN_SHORT_VALUE / (1 + Max(scoring->length, 1));
	worth += is_last_word && ends_phrase(after) ? AT_END_OF_PHRASE : 0;
	worth += hit->exact ? AS_TYPED : 0;

	if (hit->partial)
		return worth * PART_OF_TOKEN;
	if (words.len > 0 &&
		!words_start_unspaced(
			(Bytes){words.data + hit->start, hit->end - hit->start}) &&
		((hit->start > 0 && words.data[hit->start - 1] != ' ') ||
		 (after.len > 0 && after.data[0] != ' ')))
		return worth * PART_OF_WORD;
	return worth;
}

static void
score_hit(const TextHit *hit, void *context)
{
	Scoring *scoring = context;
	double weight = ldexp(1, -hit->value->field);
	double points;

	if (hit->is_first)
		begin_value(scoring, hit->value->words);
	points = weight * worth_of(scoring, hit);
	for (WordSet rest = hit->covers; rest != 0; rest &= rest - 1)
	{
		int i = pg_rightmost_one_pos32(rest);
		WordScore *word = &scoring->words[i];

		word->best = Max(word->best, points);

		/* Many SKUs of one colour do not make a product more of that colour. */
		if (hit->value->sku == NO_SKU)
			word->sum += points;
		if (i > 0 && scoring->ends[i - 1] > 0 && hit->start <= scoring->ends[i - 1] + 1)
			word->in_order = Max(word->in_order, weight * IN_TYPED_ORDER);
		scoring->ends[i] = hit->end;
	}
}

static double
total_of(const Scoring *scoring)
{
	double total = 0;

	for (int i = 0; i < scoring->query->nwords; i++)
	{
		const WordScore *word = &scoring->words[i];
		double further = word->sum - word->best;

		total += word->best + word->in_order;
		if (further > 0)
			total += REPEATED * word->best * further / (word->best + further);
	}
	return total;
}

/* Takes keys, a key_filter, the document and whether the best come first. */
Datum
sku_score_key(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(1);
	Scoring scoring = {key_filter_text(filter)};
	uint64 bits;
	double score;

	if (scoring.query == NULL)
		PG_RETURN_NULL();
	if (keys->form == KEYS_COMPLETE)
		hits_in_keys(scoring.query, keys, keys_listed_skus(keys), score_hit, &scoring);
	else
	{
		JsonbValue product = jv_root(PG_GETARG_JSONB_P(2));

		(void) product_keep_listed(&product);
		hits_in_product(scoring.query, &product, key_filter_text_fields(filter),
						score_hit, &scoring);
	}

	/* The bytes of floats that are not negative sort as the numbers do. */
	score = total_of(&scoring);
	memcpy(&bits, &score, sizeof(bits));
	bits = pg_hton64(PG_GETARG_BOOL(3) ? ~bits : bits);
	PG_RETURN_BYTEA_P(cstring_to_text_with_len((char *) &bits, sizeof(bits)));
}
