/** The store's files: their formats, which {@code docs/storage.md} gives, and the calls that make them durable. Not for applications. */
@NullMarked
package io.lanner.store.file;

import org.jspecify.annotations.NullMarked;
