<?xml version="1.0" encoding="UTF-8"?>
<!-- A shop's broker: orders are split between teams, prices go to every subscriber's own queue,
     and each queue is mirrored so that `rabbitmq-graph tap` can watch it. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans
                           http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://activemq.apache.org/schema/core
                           http://activemq.apache.org/schema/core/activemq-core.xsd">
  <broker xmlns="http://activemq.apache.org/schema/core" brokerName="shop" useJmx="true">
    <destinationInterceptors>
      <mirroredQueue prefix="" postfix=".qmirror"/>
      <virtualDestinationInterceptor>
        <virtualDestinations>
          <virtualTopic name="VirtualTopic.>"/>
          <compositeQueue name="orders">
            <forwardTo>
              <queue physicalName="billing"/>
              <topic physicalName="audit"/>
              <filteredDestination selector="country &lt;&gt; 'NL'" queue="customs"/>
            </forwardTo>
          </compositeQueue>
        </virtualDestinations>
      </virtualDestinationInterceptor>
    </destinationInterceptors>

    <destinations>
      <queue physicalName="Consumer.search.VirtualTopic.Prices"/>
      <queue physicalName="Consumer.web.VirtualTopic.Prices"/>
    </destinations>

    <transportConnectors>
      <transportConnector name="openwire" uri="tcp://127.0.0.1:61616"/>
      <transportConnector name="stomp" uri="stomp://127.0.0.1:61613"/>
    </transportConnectors>
  </broker>
</beans>
