<?xml version="1.0" encoding="UTF-8"?>
<connector xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/connector_2_1.xsd"
           version="2.1" metadata-complete="true">
  <display-name>Lanner</display-name>
  <vendor-name>Lanner</vendor-name>
  <eis-type>Jakarta Messaging provider</eis-type>
  <resourceadapter-version>0.1</resourceadapter-version>
  <resourceadapter>
    <resourceadapter-class>io.lanner.ra.LannerResourceAdapter</resourceadapter-class>
    <config-property>
      <description>The queue manager. Empty for an embedded one in lanner/ under the server's data directory.</description>
      <config-property-name>url</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <config-property>
      <description>How many seconds deactivation waits for deliveries under way.</description>
      <config-property-name>deactivationTimeout</config-property-name>
      <config-property-type>java.lang.Integer</config-property-type>
      <config-property-value>30</config-property-value>
    </config-property>

    <outbound-resourceadapter>
      <connection-definition>
        <managedconnectionfactory-class>io.lanner.ra.LannerManagedConnectionFactory</managedconnectionfactory-class>
        <config-property>
          <config-property-name>clientId</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <connectionfactory-interface>jakarta.jms.ConnectionFactory</connectionfactory-interface>
        <connectionfactory-impl-class>io.lanner.ra.ContainerConnectionFactory</connectionfactory-impl-class>
        <connection-interface>io.lanner.jms.Enlistment</connection-interface>
        <connection-impl-class>io.lanner.ra.Lease</connection-impl-class>
      </connection-definition>
      <connection-definition>
        <managedconnectionfactory-class>io.lanner.ra.LannerManagedConnectionFactory$ForQueues</managedconnectionfactory-class>
        <config-property>
          <config-property-name>clientId</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <connectionfactory-interface>jakarta.jms.QueueConnectionFactory</connectionfactory-interface>
        <connectionfactory-impl-class>io.lanner.ra.ContainerConnectionFactory</connectionfactory-impl-class>
        <connection-interface>io.lanner.jms.Enlistment</connection-interface>
        <connection-impl-class>io.lanner.ra.Lease</connection-impl-class>
      </connection-definition>
      <connection-definition>
        <managedconnectionfactory-class>io.lanner.ra.LannerManagedConnectionFactory$ForTopics</managedconnectionfactory-class>
        <config-property>
          <config-property-name>clientId</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <connectionfactory-interface>jakarta.jms.TopicConnectionFactory</connectionfactory-interface>
        <connectionfactory-impl-class>io.lanner.ra.ContainerConnectionFactory</connectionfactory-impl-class>
        <connection-interface>io.lanner.jms.Enlistment</connection-interface>
        <connection-impl-class>io.lanner.ra.Lease</connection-impl-class>
      </connection-definition>
      <transaction-support>XATransaction</transaction-support>
      <reauthentication-support>false</reauthentication-support>
    </outbound-resourceadapter>

    <inbound-resourceadapter>
      <messageadapter>
        <messagelistener>
          <messagelistener-type>jakarta.jms.MessageListener</messagelistener-type>
          <activationspec>
            <activationspec-class>io.lanner.ra.LannerActivationSpec</activationspec-class>
          </activationspec>
        </messagelistener>
      </messageadapter>
    </inbound-resourceadapter>

    <adminobject>
      <adminobject-interface>jakarta.jms.Queue</adminobject-interface>
      <adminobject-class>io.lanner.ra.AdministeredQueue</adminobject-class>
      <config-property>
        <config-property-name>name</config-property-name>
        <config-property-type>java.lang.String</config-property-type>
      </config-property>
    </adminobject>
    <adminobject>
      <adminobject-interface>jakarta.jms.Topic</adminobject-interface>
      <adminobject-class>io.lanner.ra.AdministeredTopic</adminobject-class>
      <config-property>
        <config-property-name>name</config-property-name>
        <config-property-type>java.lang.String</config-property-type>
      </config-property>
    </adminobject>
  </resourceadapter>
</connector>
