<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.penstock" level="${penstock.log:-WARN}"/>
  <root level="${kafka.log:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
