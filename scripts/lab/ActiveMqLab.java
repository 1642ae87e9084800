import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import javax.jms.Connection;
import javax.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerFactory;
import org.apache.activemq.broker.BrokerService;
import org.eclipse.jetty.security.ConstraintMapping;
import org.eclipse.jetty.security.ConstraintSecurityHandler;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.security.Constraint;
import org.eclipse.jetty.util.security.Password;
import org.jolokia.http.AgentServlet;

/**
 * Runs ActiveMQ brokers with the Jolokia endpoint that Debian's package leaves out.
 *
 * <p>Arguments: the HTTP port, the password of the account "admin", Jolokia's policy file, and one
 * configuration file for each broker.
 */
public class ActiveMqLab {
  public static void main(String[] arguments) throws Exception {
    for (int i = 3; i < arguments.length; i++) {
      BrokerService broker = BrokerFactory.createBroker(URI.create("xbean:" + Path.of(arguments[i]).toUri()));
      broker.start();
      if (i == 3) connectJmsClient(broker);
    }
    Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(jolokia(Path.of(arguments[2])), "/api/jolokia/*");
    context.setSecurityHandler(login(arguments[1]));
    server.setHandler(context);
    server.start();
    System.out.println("The lab is up");
  }

  /** STOMP, which the tests speak, cannot make a producer with a fixed destination. */
  private static void connectJmsClient(BrokerService broker) throws Exception {
    Connection connection = new ActiveMQConnectionFactory(broker.getVmConnectorURI()).createConnection();
    connection.setClientID("storefront");
    Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    session.createProducer(session.createQueue("orders"));
  }

  private static ServletHolder jolokia(Path policy) {
    ServletHolder servlet = new ServletHolder(AgentServlet.class);
    servlet.setInitParameters(Map.of("policyLocation", policy.toUri().toString(), "discoveryEnabled", "false"));
    return servlet;
  }

  private static ConstraintSecurityHandler login(String password) {
    UserStore accounts = new UserStore();
    accounts.addUser("admin", new Password(password), new String[] {"admins"});
    HashLoginService realm = new HashLoginService("lab");
    realm.setUserStore(accounts);

    ConstraintMapping everything = new ConstraintMapping();
    everything.setPathSpec("/");
    everything.setConstraint(ConstraintSecurityHandler.createConstraint(
        "admins only", true, new String[] {"admins"}, Constraint.DC_NONE));

    ConstraintSecurityHandler handler = new ConstraintSecurityHandler();
    handler.setAuthMethod(Constraint.__BASIC_AUTH);
    handler.setLoginService(realm);
    handler.addConstraintMapping(everything);
    return handler;
  }
}
