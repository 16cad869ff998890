<?xml version="1.0" encoding="UTF-8"?>
<!-- WildFly reads this, and so needs no configuration. -->
<ironjacamar xmlns="http://www.ironjacamar.org/doc/schema">
  <transaction-support>XATransaction</transaction-support>
  <connection-definitions>
    <connection-definition class-name="io.lanner.ra.LannerManagedConnectionFactory"
                           jndi-name="java:/lanner/ConnectionFactory" pool-name="lanner">
      <xa-pool>
        <!-- Each open transaction holds one, and they cost next to nothing. -->
        <max-pool-size>1000</max-pool-size>
        <!-- Wrapped, a bean's receive and its sends would be two branches and need two phases. -->
        <wrap-xa-resource>false</wrap-xa-resource>
      </xa-pool>
      <!-- A pool for each user that applications give. In one pool, a request would destroy other users' connections. -->
      <security>
        <application/>
      </security>
      <recovery>
        <!-- A placeholder, which Lanner ignores. Without a credential, WildFly turns recovery off. -->
        <recover-credential>
          <user-name>lanner-recovery</user-name>
          <password>none</password>
        </recover-credential>
      </recovery>
    </connection-definition>
  </connection-definitions>
</ironjacamar>
