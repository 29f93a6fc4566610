/*
 * trial.h
 *		Work that may have to be undone without an error.
 */
#ifndef SKU_STORE_TRIAL_H
#define SKU_STORE_TRIAL_H

/* Runs "work" in a subtransaction, which is kept if it returns true. */
extern void trial_run(bool (*work)(void *), void *argument);

#endif /* SKU_STORE_TRIAL_H */
