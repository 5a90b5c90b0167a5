"""Works out the figures that hooks show, in a process of its own: see `agents.live.spend.gauges`."""
