/** Reads settings and URLs. Not for applications. */
@NullMarked
package io.lanner.config;

import org.jspecify.annotations.NullMarked;
