# ruff: noqa: F821 (lit defines `config`)
# Tests use lavapipe as their only Vulkan driver, under the validation layer.
import platform
from pathlib import Path

config.environment |= {
    "VK_ICD_FILENAMES": f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json",
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_SETTINGS_PATH": str(Path(__file__).with_name("vk_layer_settings.txt")),
    "MESA_SHADER_CACHE_DIR": str(Path(config.test_exec_root, "shader-cache")),
}
