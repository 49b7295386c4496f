"""Flags."""

ValueInfo = provider(doc = "What a flag is set to.", fields = ["value"])

def _value(ctx):
    return [ValueInfo(value = ctx.build_setting_value)]

switch = rule(implementation = _value, build_setting = config.bool(flag = True))
text = rule(implementation = _value, build_setting = config.string(flag = True))
