"""The IlluSign method: DDPM inversion, style transfer and overlay, on any host's UNet."""
