/**
 * A lifecycle module that has Lanner answer to {@code jmsra}, the name of OpenMQ's adapter in Payara. Whatever names
 * that adapter, or names none, then leads to Lanner. It sees Payara's internal classes and none of Lanner's.
 */
@NullMarked
package io.lanner.payara;

import org.jspecify.annotations.NullMarked;
