"""The encoder, its adapters and its heads in torch. Import these after `require_extra`."""
