/** What setting up any application server takes: a plan of changes, a record of them, and ways to read its files. */
@NullMarked
package io.lanner.install.common;

import org.jspecify.annotations.NullMarked;
