/**
 * The messages that other messages give rise to: acknowledgments, receipts, journal copies and dead letters. Each goes into the unit
 * of work that causes it, so it exists exactly if that happened.
 */
@NullMarked
package io.lanner.engine.report;

import org.jspecify.annotations.NullMarked;
