"""The IlluSign paper, equation by equation, on diffusers' UNet. Slow, and shares no code with ours.

It works in alpha-bar form with normalised noise maps, samples every source beside the output in
one batch, and builds whole attention matrices. Row 0 of a batch is the output.
"""

import torch
from diffusers import DDIMScheduler, UNet2DConditionModel

LATENT_SCALE = 0.18215


def sd1_unet(weights, width, context_width):
    """SD1.x from a state dict with diffusers' names."""
    with torch.device("meta"):
        unet = UNet2DConditionModel(
            block_out_channels=(width, 2 * width, 4 * width, 4 * width),
            cross_attention_dim=context_width,
            attention_head_dim=8,  # in diffusers, the number of heads
        )
    unet.eval().requires_grad_(False).load_state_dict(weights, assign=True)
    return unet


class Processor:
    """Eq. 1, with `edit` changing the output row's queries, keys and values first."""

    edit = None
    contrast = 1.0

    def __call__(self, attn, hidden_states, encoder_hidden_states=None, attention_mask=None):
        q, k, v = (
            projection(hidden_states).unflatten(2, (attn.heads, -1)).transpose(1, 2)
            for projection in (attn.to_q, attn.to_k, attn.to_v)
        )  # (rows, heads, tokens, channels)
        if self.edit:
            self.edit(q, k, v)
        weights = torch.softmax(q @ k.transpose(2, 3) / q.shape[3] ** 0.5, dim=3)
        if self.edit:
            mean = weights[0].mean(dim=2, keepdim=True)
            weights[0] = ((weights[0] - mean) * self.contrast + mean).clamp(0, 1)
        return attn.to_out[0]((weights @ v).transpose(1, 2).flatten(2))


class Literal:
    def __init__(self, unet, prompt, empty_prompt, steps=100, skip=30, text_guidance=1.0):
        self.unet, self.prompt, self.empty_prompt = unet, prompt, empty_prompt
        self.text_guidance, self.skip = text_guidance, skip
        scheduler = DDIMScheduler(
            beta_start=0.00085, beta_end=0.012, beta_schedule="scaled_linear", steps_offset=1
        )
        scheduler.set_timesteps(steps)
        self.timesteps = scheduler.timesteps.tolist()
        self.alpha_bar = [scheduler.alphas_cumprod[t].item() for t in self.timesteps] + [1.0]
        self.processor = Processor()
        for transformer in unet.up_blocks[-1].attentions:
            transformer.transformer_blocks[0].attn1.set_processor(self.processor)
        self.evaluations = 0
        self.threshold_gap = float("inf")
        self.dissimilarity_masks = []

    def noise(self, z, i, prompt, edit=None, contrast=1.0):
        self.evaluations += len(z)
        self.processor.edit, self.processor.contrast = edit, contrast
        context = prompt.to(self.unet.device, self.unet.dtype).expand(len(z), -1, -1)
        return self.unet(z.to(context), self.timesteps[i], context).sample.to(z)

    def posterior(self, z, noise, i):
        """Mean and standard deviation of the next latent (DDIM, Eq. 12 and 16, with eta 1)."""
        now, then = self.alpha_bar[i], self.alpha_bar[i + 1]
        clean = (z - (1 - now) ** 0.5 * noise) / now**0.5
        variance = (1 - then) / (1 - now) * (1 - now / then)
        mean = then**0.5 * clean + (1 - then - variance) ** 0.5 * noise
        return mean, variance**0.5 or 1.0  # the last step has none, and takes its map whole

    def invert(self, latents, seeds):
        """For each latent, z at the first step that is run, and the noise maps from there on."""
        clean = torch.cat(latents) * LATENT_SCALE
        streams = [torch.Generator().manual_seed(seed) for seed in seeds]
        z = [clean]
        for alpha_bar in self.alpha_bar[-2::-1]:
            noise = torch.stack([torch.randn(clean.shape[1:], generator=s) for s in streams])
            z.insert(0, alpha_bar**0.5 * clean + (1 - alpha_bar) ** 0.5 * noise)
        maps = []
        for i in range(len(self.timesteps)):
            without, with_text = (self.noise(z[i], i, p) for p in (self.empty_prompt, self.prompt))
            mean, std = self.posterior(
                z[i], without + self.text_guidance * (with_text - without), i
            )
            maps.append((z[i + 1] - mean) / std)
        return list(zip(z[self.skip], torch.stack(maps[self.skip :], dim=1), strict=True))

    def generate(self, branches, edit_at, contrast, adain_steps=()):
        z, maps = (torch.stack(part) for part in zip(*branches, strict=True))
        count = maps.shape[1]
        for step in range(count):
            i = self.skip + step
            swapped = self.noise(z, i, self.prompt, edit_at(step), contrast)
            plain = self.noise(z, i, self.prompt)
            guidance = 3.5 - 1.75 * step / (count - 1)
            mean, std = self.posterior(z, plain + guidance * (swapped - plain), i)
            z = mean + std * maps[:, step]
            if step in adain_steps:  # the style is the last row
                for channel, style in zip(z[0], z[-1], strict=True):
                    channel[:] = (channel - channel.mean()) / channel.std() * style.std()
                    channel += style.mean()
        return z[:1] / LATENT_SCALE

    def style_transfer(self, image, edges, style, adain_steps=range(25, 45), structure_steps=False):
        def edit_at(step):
            lender = 2 if structure_steps and step % 5 == 0 and step < 40 else 3

            def edit(q, k, v):
                q[0] = 1.0 * q[1] + 0.5 * q[2]  # Eq. 3
                k[0], v[0] = k[lender], v[lender]  # Eq. 4

            return edit

        return self.generate([edges, image, edges, style], edit_at, 1.67, adain_steps)

    def overlay(self, first, second, first_mask, second_mask, composed=50):
        """The masks are (height, width) in pixels, eight to a token."""
        m1, m2 = (
            (torch.nn.functional.avg_pool2d(mask[None], 8) >= 0.25).reshape(-1, 1)
            for mask in (first_mask, second_mask)
        )

        def edit(q, k, v):
            q1, q2 = q[1].float(), q[2].float()
            cosines = (q1 * q2).sum(2) / (q1.norm(dim=2) * q2.norm(dim=2))
            m_sim = cosines.sum(0) / len(cosines)  # Eq. 5
            threshold = torch.quantile(m_sim, 0.1)
            m_dis = (m_sim < threshold).to(q1)[:, None]
            gap = m_sim[m_sim >= threshold].min() - m_sim[m_sim < threshold].max()
            self.threshold_gap = min(self.threshold_gap, gap.item())
            self.dissimilarity_masks.append(m_dis)
            out = q1 * (1 - m_dis) + q2 * m_dis  # Eq. 6
            out = out * (1 - m1.to(q1)) + q1 * m1.to(q1)  # Eq. 7
            q[0] = out * (1 - m2.to(q1)) + q2 * m2.to(q1)  # Eq. 8

        return self.generate([first, first, second], lambda s: edit if s < composed else None, 1.0)


def add_freeu(unet):
    """The public code's FreeU, which tells the decoder's blocks apart by their channels."""
    width = unet.config.block_out_channels[0]

    def before_block(block, args, kwargs):
        h = kwargs["hidden_states"].clone()
        boost, scale = {4 * width: (1.2, 0.9), 2 * width: (1.4, 0.2)}[h.shape[1]]
        h[:, : h.shape[1] // 2] *= boost
        spectrum = torch.fft.fftshift(torch.fft.fft2(h), dim=(2, 3))
        row, column = h.shape[2] // 2, h.shape[3] // 2
        spectrum[:, :, row - 1 : row + 1, column - 1 : column + 1] *= scale
        h = torch.fft.ifft2(torch.fft.ifftshift(spectrum, dim=(2, 3))).real
        return args, kwargs | {"hidden_states": h}

    for block in unet.up_blocks:
        block.register_forward_pre_hook(before_block, with_kwargs=True)


def literal_for(model, positive, negative, **settings):
    """A `Literal` that shares the weights of a ComfyUI MODEL of the SD1.x family."""
    from comfy.utils import unet_to_diffusers

    config = model.model.model_config.unet_config
    ours = model.model.diffusion_model.state_dict()
    weights = {name: ours[key] for name, key in unet_to_diffusers(config).items() if key in ours}
    unet = sd1_unet(weights, config["model_channels"], config["context_dim"])
    return Literal(unet, positive[0][0], negative[0][0], **settings)
