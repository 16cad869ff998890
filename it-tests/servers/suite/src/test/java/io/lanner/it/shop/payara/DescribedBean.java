package io.lanner.it.shop.payara;

import io.lanner.it.shop.Arrivals;
import jakarta.jms.MessageListener;

/** The descriptors make a bean of this for each of Payara's other ways to name a destination. */
public class DescribedBean extends Arrivals implements MessageListener {}
