"""warehouse reserves stock, as an oslo.messaging server. oslo names its connections after this file."""

import os
from typing import Any

import oslo_messaging
from oslo_config import cfg


class Stock:
    def reserve(self, context: object) -> bool:
        return True


def transport() -> Any:
    return oslo_messaging.get_rpc_transport(cfg.CONF, os.environ["AMQP_URL"].replace("amqp", "rabbit", 1) + "/")


if __name__ == "__main__":
    target = oslo_messaging.Target(topic="stock", server="main")
    server = oslo_messaging.get_rpc_server(transport(), target, [Stock()], executor="threading")
    server.start()
    print("ready")
    server.wait()
